// Requests and replies between the primary and one worker, as internal messages on their channel.

const COMMAND = 'NODE_CLUSTER';

export class Link {
  #process;
  #awaited = new Map();
  #requests = 0;

  /** @param {Record<string, (message: object, handle?: object) => void>} actions By the `act` of a message. */
  constructor(process, actions) {
    this.#process = process;
    process.on('internalMessage', (message, handle) => {
      if (message.cmd !== COMMAND) return;
      const onReply = this.#awaited.get(message.ack);
      this.#awaited.delete(message.ack);
      if (onReply) onReply(message, handle);
      else if (Object.hasOwn(actions, message.act)) actions[message.act](message, handle);
    });
  }

  /** Does nothing once the channel has closed: the 'disconnect' event deals with that. */
  send(message, handle, onReply) {
    if (!this.#process.connected) return;
    const seq = this.#requests++;
    if (onReply) this.#awaited.set(seq, onReply);
    this.#process.send({ cmd: COMMAND, ...message, seq }, handle, { swallowErrors: true });
  }

  reply(request, message, handle) {
    this.send({ ...message, ack: request.seq }, handle);
  }
}
