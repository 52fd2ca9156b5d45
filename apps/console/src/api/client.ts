import { refuse, useSession } from "./token";

/** The manager answered, with an error. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** The manager did not answer. */
export class Silence extends Error {
  constructor() {
    super("The manager does not answer.");
  }
}

interface Call {
  method?: "GET" | "POST" | "DELETE";
  body?: unknown;
  /** Seconds until the answer must begin. Its body may take as long as it needs. */
  patience?: number;
  signal?: AbortSignal;
}

async function refusalIn(response: Response): Promise<Refusal> {
  const body = (await response.json().catch(() => null)) as { error?: string } | null;
  return new Refusal(body?.error ?? `The manager answered ${response.status}.`, response.status);
}

export async function call(path: string, options: Call = {}): Promise<Response> {
  const { method = "GET", body, patience = 60, signal } = options;
  const { token } = useSession.getState();
  const headers = new Headers({ Authorization: `Bearer ${token}` });
  if (body !== undefined) headers.set("Content-Type", "application/json");

  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), patience * 1000);
  const response = await fetch(`/api/${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.any(signal ? [signal, deadline.signal] : [deadline.signal]),
  }).catch(() => null);
  clearTimeout(timer);

  if (!response) throw new Silence();
  if (response.status === 401 || response.status === 403) refuse(token);
  if (!response.ok) throw await refusalIn(response);
  return response;
}

export async function get<Answer>(path: string): Promise<Answer> {
  return (await call(path, { patience: 6 })).json() as Promise<Answer>;
}

export async function post<Answer>(path: string, body: unknown): Promise<Answer> {
  return (await call(path, { method: "POST", body })).json() as Promise<Answer>;
}

export const remove = (path: string) => call(path, { method: "DELETE" });
