import { TextDecoder, TextEncoder } from '../../encoding/index.js';
import { invalidThis } from '../../internal/errors.js';
import { defineInterface, fieldsOf } from '../../internal/web-idl/interface.js';
import { TransformStream } from './transform.js';

const LEAD_SURROGATE = /[\uD800-\uDBFF]/;

const describe = (Class, names) => (stream) => {
  if (!(stream instanceof Class)) throw invalidThis(Class.name);
  return fieldsOf(stream, [...names, 'readable', 'writable']);
};

export class TextEncoderStream {
  #encoder = new TextEncoder();
  /** Half of a surrogate pair, whose other half may start the next chunk. */
  #carried = '';
  #stream = new TransformStream({
    transform: (chunk, controller) => {
      const text = `${this.#carried}${chunk}`;
      const last = text.slice(-1);
      this.#carried = LEAD_SURROGATE.test(last) ? last : '';
      const complete = text.slice(0, text.length - this.#carried.length);
      if (complete) controller.enqueue(this.#encoder.encode(complete));
    },
    flush: (controller) => {
      if (this.#carried) controller.enqueue(this.#encoder.encode(this.#carried));
    },
  });

  get encoding() {
    return this.#encoder.encoding;
  }

  get readable() {
    return this.#stream.readable;
  }

  get writable() {
    return this.#stream.writable;
  }
}
defineInterface(TextEncoderStream, describe(TextEncoderStream, ['encoding']));

export class TextDecoderStream {
  #decoder;
  #stream;

  constructor(encoding = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(encoding, options);
    const emit = (controller, text) => {
      if (text) controller.enqueue(text);
    };
    this.#decoder = decoder;
    this.#stream = new TransformStream({
      // An undefined chunk is an error, where `decode` would take it for the end.
      transform: (chunk, controller) => emit(controller, decoder.decode(chunk ?? null, { stream: true })),
      flush: (controller) => emit(controller, decoder.decode()),
    });
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }

  get readable() {
    return this.#stream.readable;
  }

  get writable() {
    return this.#stream.writable;
  }
}
defineInterface(TextDecoderStream, describe(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM']));
