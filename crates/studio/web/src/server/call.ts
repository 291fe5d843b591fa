import { signal } from "@preact/signals";
import type { Findings, Problem, Routes } from "./types";

export const token = new URLSearchParams(location.search).get("token") ?? "";

/** Why the server can't be used, if the last call couldn't reach it. */
export const outage = signal<string | null>(null);

/** The server's refusal of a request. */
export class Failure extends Error implements Findings {
  constructor(
    message: string,
    readonly problems: Problem[] = [],
    readonly warnings: Problem[] = [],
  ) {
    super(message);
  }
}

type Reply<Done, Progress> =
  { progress: Progress } | { done: Done } | { failed: { error: string } & Partial<Findings> };

/** Aborting `stop` closes the connection, which ends the server's work on it. */
export async function call<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route][0],
  stop?: AbortSignal,
  onProgress?: (progress: Routes[Route][2]) => void,
): Promise<Routes[Route][1]> {
  try {
    for await (const line of lines(await post(route, request, stop))) {
      stop?.throwIfAborted();
      const reply = JSON.parse(line) as Reply<Routes[Route][1], Routes[Route][2]>;
      if ("done" in reply) return reply.done;
      if ("progress" in reply) onProgress?.(reply.progress);
      else throw new Failure(reply.failed.error, reply.failed.problems, reply.failed.warnings);
    }
  } catch (error) {
    if (stop?.aborted || error instanceof Failure) throw error;
  }
  outage.value =
    "The studio's program isn't answering. Start `plyground studio` again and open the address " +
    "that it prints. Your work is kept.";
  throw new Failure(outage.peek() ?? "");
}

async function post(route: string, request: object, stop?: AbortSignal): Promise<Response> {
  const [headers, body] = [{ Authorization: `Bearer ${token}` }, JSON.stringify(request)];
  const send = () => fetch(`/api/${route}`, { method: "POST", headers, body, signal: stop });
  let response = await send();
  while (response.status === 429) {
    await pause(500, stop);
    response = await send();
  }
  const refusal = response.ok ? null : await response.text();
  outage.value = response.status === 403 ? refusal : null;
  if (response.status === 413) throw new Failure("This is larger than the studio can take.");
  if (refusal !== null) throw new Failure(refusal);
  return response;
}

async function* lines(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; (piece = await reader?.read()) && !piece.done;) {
    const whole = (rest + piece.value).split("\n");
    rest = whole.pop() ?? "";
    yield* whole;
  }
}

export async function pause(milliseconds: number, stop?: AbortSignal): Promise<void> {
  await new Promise((resume) => setTimeout(resume, milliseconds));
  stop?.throwIfAborted();
}
