// `TextEncoder` and `TextDecoder`

import { encodeUtf8, encodeUtf8Into, WebDecoder } from 'native:encoding';
import { invalidArgType, invalidThis } from '../internal/errors.js';
import { INSPECT, defineInterface, showFields } from '../internal/web-idl/interface.js';

export class TextEncoder {
  #encoding = 'utf-8';

  static #check(encoder) {
    if (!(#encoding in Object(encoder))) throw invalidThis('TextEncoder');
  }

  get encoding() {
    TextEncoder.#check(this);
    return this.#encoding;
  }

  encode(input = '') {
    TextEncoder.#check(this);
    return new Uint8Array(encodeUtf8(`${input}`));
  }

  encodeInto(src, dest) {
    TextEncoder.#check(this);
    if (typeof src !== 'string') throw invalidArgType('src', 'string', src);
    if (dest?.[Symbol.toStringTag] !== 'Uint8Array') throw invalidArgType('dest', 'Uint8Array', dest);
    const { 0: read, 1: written } = encodeUtf8Into(src, dest);
    return { read, written };
  }

  [INSPECT](depth, options, inspect) {
    TextEncoder.#check(this);
    return depth < 0 ? this : inspect({ encoding: this.encoding }, options);
  }
}

function checkOptions(options) {
  if (typeof options !== 'object' && typeof options !== 'function')
    throw invalidArgType('options', 'Object', options);
}

export class TextDecoder {
  #decoder;
  #fatal;
  #ignoreBOM;

  constructor(encoding = 'utf-8', options = null) {
    const label = `${encoding}`;
    checkOptions(options);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    this.#decoder = new WebDecoder(label, this.#fatal, this.#ignoreBOM);
  }

  static #checked(decoder) {
    if (!(#decoder in Object(decoder))) throw invalidThis('TextDecoder');
    return decoder;
  }

  get encoding() {
    return TextDecoder.#checked(this).#decoder.encoding;
  }

  get fatal() {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  decode(input = undefined, options = null) {
    const decoder = TextDecoder.#checked(this).#decoder;
    checkOptions(options);
    return decoder.decode(input, Boolean(options?.stream));
  }

  [INSPECT](depth, options, inspect) {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    return showFields(this, { encoding, fatal, ignoreBOM }, depth, options, inspect);
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder);
