// Requests to the server, and their errors.
import { byId } from "./dom.js";

export function showError(error) {
  byId("error").textContent = error?.message ?? "";
  byId("error").hidden = !error;
}

export async function request(path, options) {
  // Relative to the page, less any password in its address, which fetch refuses.
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Error(body?.error?.message ?? `The server answered HTTP ${response.status}.`);
}
