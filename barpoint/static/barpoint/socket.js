// A socket that reconnects by itself, and notices a link that has died without closing.

const REFUSED = 4000;
const QUIET_MS = 8000;

export function connect(path, { onMessage, onOnline = () => {} }) {
  let socket, timer, failures = 0;

  function open() {
    socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}${path}`);
    socket.onopen = () => onOnline(true);
    socket.onmessage = (event) => {
      failures = 0;
      expectTraffic();
      onMessage(JSON.parse(event.data));
    };
    socket.onclose = (event) => retry(event.code >= REFUSED && event.code !== 4429);
    expectTraffic();
  }

  function expectTraffic() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      send({ type: "ping" });
      timer = setTimeout(retry, QUIET_MS);
    }, QUIET_MS);
  }

  function retry(refused) {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    if (refused) return;
    onOnline(false);
    timer = setTimeout(open, Math.min(300 * 2 ** failures++, 3000) * (0.7 + Math.random() * 0.6));
  }

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  open();
  return { send };
}
