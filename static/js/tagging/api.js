// Talking to the tagging API.

export const user = Number(document.querySelector("[data-user]").dataset.user);

// crypto.randomUUID exists only behind TLS or on localhost.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Resolves to {status, data}. The status is 0 if the server could not be reached. */
export async function call(name, body) {
  try {
    const response = await fetch(`/api/v1/tagging/${name}/`, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      // The token is read each time, because signing in again in another tab changes it.
      headers: { "Content-Type": "application/json", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] },
      keepalive: name === "leave",
      signal: AbortSignal.timeout(40_000),
    });
    const json = response.headers.get("Content-Type") === "application/json";
    return { status: response.status, data: json ? await response.json() : {} };
  } catch {
    return { status: 0 };
  }
}
