// The `text/event-stream` format of the HTML standard.

const LINE_END = /\r\n?|\n/;

export class EventParser {
  /** It drops a byte order mark, and joins a character that two chunks share. */
  #decoder = new TextDecoder();
  /** The line that has not ended, in pieces. */
  #unfinished = [];
  #followsReturn = false;
  #type = '';
  #data = [];
  #id;
  #owner;

  /** @param {{ onEvent(type: string, data: string | undefined, id: string): void, onRetry(ms: number): void }} owner */
  constructor(lastId, owner) {
    this.#id = lastId;
    this.#owner = owner;
  }

  write(chunk) {
    const text = this.#decoder.decode(chunk, { stream: true });
    if (text === '') return;
    const lines = text.slice(this.#followsReturn && text[0] === '\n' ? 1 : 0).split(LINE_END);
    this.#followsReturn = text.endsWith('\r');
    const rest = lines.pop();
    for (const line of lines) this.#takeLine(this.#unfinished.splice(0).join('') + line);
    this.#unfinished.push(rest);
  }

  #takeLine(line) {
    if (line === '') {
      const [type, data] = [this.#type || 'message', this.#data.splice(0)];
      this.#type = '';
      this.#owner.onEvent(type, data.length > 0 ? data.join('\n') : undefined, this.#id);
      return;
    }
    const colon = line.indexOf(':');
    const name = colon < 0 ? line : line.slice(0, colon);
    const value = colon < 0 ? '' : line.slice(colon + (line[colon + 1] === ' ' ? 2 : 1));
    if (name === 'data') this.#data.push(value);
    else if (name === 'event') this.#type = value;
    else if (name === 'id' && !value.includes('\0')) this.#id = value;
    else if (name === 'retry' && /^\d+$/.test(value)) this.#owner.onRetry(Number(value));
  }
}
