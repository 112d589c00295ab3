// Talks to the server. Every failure is an Error whose message is fit to show.

const SLOW_MILLISECONDS = 700;
const DELAYS = { waiting: "Waiting for a free engine…", starting: "Compiling, which happens only once…" };

async function send(path, body, signal) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...(body === undefined ? {} : options), signal }).catch(lost);
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? `The server answered with status ${response.status}.`);
}

/** @returns {never} */
function lost(error) {
  throw error.name === "AbortError" ? error : new Error("The server does not answer. Is outplay serve still running?");
}

export async function ask(path, body, signal) {
  const answer = await (await send(path, body, signal)).json();
  signal?.throwIfAborted(); // it may have been read just before
  return answer;
}

/** Each object of an answer that comes a line at a time. */
async function* follow(path, body, signal) {
  const reader = (await send(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { value, done } = await reader.read().catch(lost);
    if (done) return;
    const lines = (pending + value).split("\n");
    pending = lines.pop();
    for (const line of lines) {
      const message = JSON.parse(line);
      if (message.error) throw new Error(message.error);
      yield message;
    }
  }
}

/** The last finding of a search. */
export async function searched(question, signal, onFinding, onDelay) {
  let timer;
  try {
    for await (const message of follow("/api/think", question, signal)) {
      signal.throwIfAborted();
      clearTimeout(timer);
      if (message.stage in DELAYS) timer = setTimeout(() => onDelay(DELAYS[message.stage]), SLOW_MILLISECONDS);
      else onFinding(message);
      if (message.stage === "done") return message;
    }
    throw new Error("The search broke off.");
  } finally {
    clearTimeout(timer);
  }
}
