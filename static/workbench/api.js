const TIMEOUT_MS = 20_000;
export const RETRY_MS = 2000;

/**
 * Calls the API. `outage` says why it is worth trying again unchanged: "offline", "signed-out" or the server's words.
 * @returns {Promise<{status: number, data?: any, outage?: string}>}
 */
export async function call(method, url, body) {
  try {
    // Read each time, because signing in again changes it.
    const token = /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
    const response = await fetch(url, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { status } = response;
    if (status === 401 || status === 403) return { status, outage: "signed-out" };
    if (status === 503) return { status, outage: (await response.json()).detail || "offline" };
    if (status >= 500) return { status, outage: "offline" };
    return { status, data: status === 204 ? null : await response.json() };
  } catch {
    return { status: 0, outage: "offline" };
  }
}
