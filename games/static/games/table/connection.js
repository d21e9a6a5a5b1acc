// The table's end of its socket: numbered messages in order, and commands and chat sent until they are answered.

import { connect } from "../../barpoint/socket.js";

export const randomHex = (bytes) =>
  [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export class Connection {
  version = -1;
  pending = null;
  saying = null;
  offset = 0;

  constructor({ match, invite }, listener) {
    this.listener = listener;
    this.socket = connect(`/ws/matches/${match}/${invite && `?${new URLSearchParams({ invite })}`}`, {
      onMessage: (message) => this[`on_${message.type}`]?.(message),
      onOnline: listener.online,
    });
  }

  get now() { return Date.now() / 1000 + this.offset; }

  // The id stays the same on a second sending, so the server acts once.
  command(type, details = {}) {
    this.pending = { type, id: randomHex(8), version: this.version, ...details };
    this.socket.send(this.pending);
  }

  // Resolves once the server has answered: to null, or to why it refused.
  say(text) {
    return new Promise((resolve) => {
      this.saying = { message: { type: "chat", id: randomHex(8), text }, resolve };
      this.socket.send(this.saying.message);
    });
  }

  said(refusal) {
    this.saying.resolve(refusal);
    this.saying = null;
  }

  on_state(message) {
    this.accept(message.state);
    this.listener.everything(message);
    if (this.pending) this.socket.send(this.pending);
    if (this.saying) this.socket.send(this.saying.message);
  }

  on_update({ state, actions }) {
    if (this.version < 0 || state.version < this.version || (actions.length && state.version === this.version)) return;
    if (state.version - actions.length !== this.version) return this.sync();
    this.accept(state);
    this.listener.update(state, actions);
  }

  on_heartbeat({ version }) {
    if (version > this.version) this.sync();
  }

  on_ack({ id, number }) {
    if (id === this.saying?.message.id) return this.said(null);
    if (id !== this.pending?.id) return;
    this.pending = null;
    // The broadcast is usually just behind; if it was lost, ask.
    setTimeout(() => number > this.version && this.sync(), 600);
    this.listener.answered(number);
  }

  on_error({ id, code, detail }) {
    if (id === this.saying?.message.id) this.said(detail);
    const ours = id === this.pending?.id;
    if (ours && code === "unavailable") setTimeout(() => this.pending && this.socket.send(this.pending), 1000);
    else if (ours) this.pending = null;
    if (code === "stale") this.sync();
    this.listener.refused(detail);
  }

  on_chat(message) { this.listener.chat(message); }
  on_explanation({ text }) { this.listener.refused(text); }

  accept(state) {
    this.version = state.version;
    this.offset = state.now - Date.now() / 1000;
  }

  sync() { this.socket.send({ type: "sync" }); }
}
