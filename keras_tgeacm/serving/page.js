// The tab holds the conversation, and sends its last turns along with each message.

const KEPT_TURNS = 100;
const RETRY_MS = 1000;

const [conversation, notice, message, strength, slider, reading, alternatives] =
  ["conversation", "notice", "message", "strength", "slider", "reading", "alternatives"]
    .map((id) => document.getElementById(id));
const emptyReading = reading.innerHTML;
const contextTurns = Number(document.body.dataset.contextTurns);

let server = document.body.dataset.server;
let turns = []; // Each answered turn: {post, text, element}.
let cleared = new AbortController();
let queue = Promise.resolve();
let isRewriteQueued = false;

/** Runs `task` after all earlier ones, unless the conversation is cleared first. */
function enqueue(task) {
  const { signal } = cleared;
  queue = queue.then(() => task(signal)).catch((error) => {
    if (!signal.aborted) notice.textContent = error.message;
  });
}

/** Returns the server's answer to `post`. While the server is away, it keeps trying. */
async function ask(post, earlier, signal) {
  const texts = earlier.flatMap((turn) => [turn.post, turn.text]);
  const body = JSON.stringify({
    post: post.toWellFormed(),
    context: contextTurns ? texts.slice(-contextTurns).map((text) => text.toWellFormed()) : [],
    ticked: [...document.querySelectorAll(".ticks :checked")].map((box) => box.value),
    strength: strength.valueAsNumber,
  });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  let response = await fetch("turn", request).catch(() => null);
  const wasAway = !response;
  while (!response) {
    signal.throwIfAborted();
    notice.textContent = "The server is not answering. Your message goes out when it is back.";
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    response = await fetch("turn", request).catch(() => null);
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(`No reply: ${answer.error.message}`);
  if (wasAway || answer.server !== server) {
    const event = answer.server === server ? "is back" : "was restarted";
    notice.textContent = `The server ${event}. The conversation goes on.`;
  }
  server = answer.server;
  return answer;
}

/** Puts an answer in place of `old`, fills the panels, and returns the new turn. */
function show(post, answer, old) {
  // The server has escaped every text in these fragments.
  const element = document.createRange().createContextualFragment(answer.turn).firstElementChild;
  old.replaceWith(element);
  reading.innerHTML = answer.reading;
  alternatives.innerHTML = answer.alternatives;
  scrollToNewest();
  return { post, text: answer.text, element };
}

function scrollToNewest() {
  conversation.scrollTop = conversation.scrollHeight;
}

function send(post) {
  const pending = document.getElementById("pending").content.firstElementChild.cloneNode(true);
  pending.querySelector(".post .bubble").textContent = post;
  conversation.append(pending);
  scrollToNewest();
  enqueue(async (signal) => {
    try {
      turns.push(show(post, await ask(post, turns, signal), pending));
      if (turns.length > KEPT_TURNS) turns.shift().element.remove();
    } catch (error) {
      pending.remove();
      if (!signal.aborted) message.value = `${post} ${message.value}`.trim();
      throw error;
    }
  });
}

function rewriteLastReply() {
  if (isRewriteQueued) return;
  isRewriteQueued = true;
  enqueue(async (signal) => {
    isRewriteQueued = false;
    if (!turns.length || !strength.validity.valid) return;
    const { post, element } = turns.at(-1);
    element.ariaBusy = "true";
    try {
      turns[turns.length - 1] = show(post, await ask(post, turns.slice(0, -1), signal), element);
    } finally {
      element.ariaBusy = null;
    }
  });
}

/** Clears the notice, or says there that the strength is out of range. */
function checkStrength() {
  const { valid } = strength.validity;
  notice.textContent = valid ? "" : `Emotion strength goes from ${strength.min} to ${strength.max}.`;
  return valid;
}

document.getElementById("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const post = message.value.trim();
  if (!post) {
    notice.textContent = "Type a message first.";
  } else if (checkStrength()) {
    message.value = "";
    send(post);
  }
  message.focus();
});

document.getElementById("clear").addEventListener("click", () => {
  cleared.abort();
  cleared = new AbortController();
  turns = [];
  for (const part of [conversation, notice, alternatives]) part.replaceChildren();
  reading.innerHTML = emptyReading;
});

document.getElementById("controls").addEventListener("input", ({ target }) => {
  if (target === slider) strength.value = slider.value;
  if (target === strength && strength.value) slider.value = strength.value;
  if (checkStrength()) rewriteLastReply();
});

// A notice takes its room from the conversation.
new ResizeObserver(scrollToNewest).observe(conversation);
