/** Talking to the server: its token, its errors, and its files. */

export type Parameters = Record<string, string | number | undefined>;

const TOKEN_KEY = "retail-lake-token";

export class ApiError extends Error {
  /** `status` is 0 when there was no answer at all. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  get isRefusal() {
    return this.status >= 400 && this.status < 500;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;
export const keepToken = (token: string) => sessionStorage.setItem(TOKEN_KEY, token);

async function problemOf(response: Response): Promise<string> {
  if (!response.headers.get("Content-Type")?.includes("json")) return `The server answered ${response.status}.`;
  const { detail } = (await response.json()) as { detail: string | { loc: string[]; msg: string }[] };
  return typeof detail === "string" ? detail : detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join("; ");
}

async function request(path: string, parameters: Parameters, init: RequestInit = {}): Promise<Response> {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value !== undefined) query.set(name, String(value));
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` } : undefined;
  const response = await fetch(query.size ? `${path}?${query}` : path, { ...init, headers }).catch(() => {
    throw new ApiError(0, "The server is not answering. Check that retail-lake serve is still running.");
  });
  if (!response.ok) throw new ApiError(response.status, await problemOf(response));
  return response;
}

export async function getJson<Answer>(path: string, parameters: Parameters = {}): Promise<Answer> {
  return (await request(path, parameters)).json();
}

export async function post<Answer>(path: string): Promise<Answer> {
  return (await request(path, {}, { method: "POST" })).json();
}

/** Fetched, and not linked to, since a link cannot carry the token. */
async function download(path: string, parameters: Parameters, start = ""): Promise<void> {
  const response = await request(path, parameters);
  const named = response.headers.get("Content-Disposition")?.split("UTF-8''")[1];
  const link = document.createElement("a");
  const content = await response.blob();
  link.href = URL.createObjectURL(new Blob([start, content], { type: content.type }));
  link.download = decodeURIComponent(named ?? "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Without a byte order mark, Excel on Windows reads UTF-8 as its own code page.
export const downloadCsv = (name: string, parameters: Parameters) => download(`/api/csv/${name}`, parameters, "\uFEFF");
export const downloadPack = (parameters: Parameters) => download("/api/report", parameters);
