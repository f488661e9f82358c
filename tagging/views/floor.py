"""The page that shows a product and saves a tagger's votes."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog.models import Attribute, Product
from catalog.taxonomy import index
from stylespace.core.errors import Refused
from stylespace.core.pages import form_page, ids_in, posted
from stylespace.core.roles import Request, for_taggers
from tagging import voting
from tagging.models import Vote

State = Vote.State
_STATES = {"none": State.NONE, "unsure": State.UNSURE}


@for_taggers
def next_product(request: Request) -> HttpResponse:
    waiting = Product.objects.filter(status=Product.Status.ACTIVE, votes=None).order_by("pk")
    product = waiting.filter(pk__gt=max(ids_in(request.GET.getlist("after")), default=0)).first()
    if product and index.current().attributes:
        return redirect("tag-product", product.pk)
    return render(request, "tagging/done.html")


@for_taggers
def tag_product(request: Request, pk: int) -> HttpResponse:
    product, taxonomy = get_object_or_404(Product, pk=pk), index.current()
    asked = [a for a in taxonomy.attributes if taxonomy.in_scope(a, product.category_id)]
    form = forms.Form(**posted(request))
    for attribute in asked:
        choices = [(str(value.pk), value.name) for value in taxonomy.values(attribute)]
        several = attribute.kind == Attribute.Kind.SEVERAL
        form.fields[str(attribute.pk)] = (
            forms.MultipleChoiceField if several else forms.ChoiceField
        )(
            label=attribute.name,
            choices=choices + [(name, state.label) for name, state in _STATES.items()],
            widget=forms.CheckboxSelectMultiple if several else forms.RadioSelect,
            required=False,
        )

    def save(form: forms.Form) -> HttpResponse:
        answers = {}
        for attribute in asked:
            if chosen := request.POST.getlist(str(attribute.pk)):
                state = _STATES.get(chosen[-1], State.ANSWERED)
                if state != State.ANSWERED and len(chosen) > 1:
                    raise Refused(f"{attribute}: “{state.label}” goes with no other answer.")
                answers[attribute] = state, tuple(sorted(ids_in(chosen)))
        voting.record(
            [voting.Said(pk, a.pk, request.user.pk, *said) for a, said in answers.items()]
        )
        return redirect(f"/tag/?after={pk}")

    return form_page(request, form, save, "tagging/product.html", product=product)
