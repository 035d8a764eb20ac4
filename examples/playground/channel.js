/** How long a worker may stay deaf to a request, in milliseconds, before another replaces it. */
const PATIENCE = 1500;

/** Gives a function that sends requests to the worker. `receive` hears the answers to the latest. */
export function connect(receive) {
  let worker;
  let latest = { turn: 0 };
  let isStarted;
  let timer;

  function start() {
    worker?.terminate();
    [isStarted, timer] = [false, undefined];
    worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onerror = ({ message }) => receive({ problem: message ?? "The worker did not load." });
    worker.onmessage = ({ data }) => {
      isStarted = true;
      // An earlier request may be the next to stick, so only the latest one's answer ends the wait.
      if (data.turn !== latest.turn) return watch();
      clearTimeout(timer);
      timer = undefined;
      receive(data);
    };
    worker.postMessage(latest);
  }

  function watch() {
    clearTimeout(timer);
    timer = setTimeout(start, PATIENCE);
  }

  return (request) => {
    latest = { ...request, turn: latest.turn + 1 };
    if (worker === undefined) return start();
    worker.postMessage(latest);
    if (isStarted && timer === undefined) watch();
  };
}
