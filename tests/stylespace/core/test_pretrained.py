import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.management import CommandError, call_command

from stylespace.core import pretrained
from stylespace.core.errors import Unavailable
from stylespace.core.pretrained import Pretrained

MODEL = Pretrained("photo model", "PHOTO_MODEL", ("config.json", "weights"), needs_vision=True)


def test_a_folder_must_hold_every_file(settings, tmp_path):
    settings.PHOTO_MODEL = str(tmp_path)
    (tmp_path / "config.json").touch()
    with pytest.raises(Unavailable, match=r"lacks the photo model's weights\.$"):
        MODEL.folder()
    (tmp_path / "weights").touch()
    assert (MODEL.folder(), MODEL.setup()) == (tmp_path, str(tmp_path))


def test_a_model_that_is_off_or_not_installed_says_how_to_turn_it_on(settings, monkeypatch):
    with pytest.raises(Unavailable, match="unset STYLESPACE_PHOTO_MODEL"):
        MODEL.folder()
    settings.PHOTO_MODEL = "some/model"
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    with pytest.raises(Unavailable, match="“vision” extra"):
        MODEL.folder()
    assert MODEL.setup() == "off"


def test_the_models_command_prints_each_folder(vision, settings, tmp_path, capsys):
    call_command("models")
    assert "models--facebook--dinov2-small" in capsys.readouterr().out
    settings.PHOTO_MODEL = "off"
    call_command("models")
    assert "photo model is turned off" in capsys.readouterr().out
    settings.PHOTO_MODEL = str(tmp_path)
    with pytest.raises(CommandError, match="lacks"):
        call_command("models")


def test_a_hub_that_hangs_up_gets_advice_and_no_traceback(real_shop, tmp_path):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        real_shop.environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            "STYLESPACE_PHOTO_MODEL": "made-up/model",
        }
        done = real_shop.run("models", check=False)
        hub.shutdown()
    assert done.returncode and "made-up/model" in asked[0]
    assert "could not be downloaded" in done.stderr and "set STYLESPACE_PHOTO_MODEL" in done.stderr
