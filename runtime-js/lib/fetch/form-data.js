import { load } from 'native:loader';
import { toUSVString } from '../internal/web-idl/arguments.js';
import { defineInterface } from '../internal/web-idl/interface.js';
import { addPairIteration, requireArgumentCount } from '../internal/web-idl/undici.js';

function makeEntry(operation, args) {
  requireArgumentCount(args.length, 2, `FormData.${operation}`);
  const [name, value, filename] = args;
  const { Blob, File } = typeof value === 'object' ? load('buffer/blob.js') : {};
  if (!Blob || !(value instanceof Blob)) {
    if (args.length < 3) return [toUSVString(name), toUSVString(value)];
    throw new TypeError(`FormData.${operation}: Expected value (""${value}"") to be an instance of Blob.`);
  }
  if (value instanceof File && filename === undefined) return [toUSVString(name), value];
  const options = { type: value.type, lastModified: value.lastModified };
  return [toUSVString(name), new File([value], filename === undefined ? 'blob' : filename, options)];
}

let entriesOf;

export class FormData {
  #entries = [];

  static {
    entriesOf = (form) => form.#entries;
  }

  constructor(form = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  #valuesOf(operation, args) {
    requireArgumentCount(args.length, 1, `FormData.${operation}`);
    const name = toUSVString(args[0]);
    return this.#entries.filter((entry) => entry[0] === name).map((entry) => entry[1]);
  }

  append(_name, _value) {
    this.#entries.push(makeEntry('append', arguments));
  }

  set(_name, _value) {
    const entry = makeEntry('set', arguments);
    const place = this.#entries.findIndex(([name]) => name === entry[0]);
    this.#entries = this.#entries.filter(([name]) => name !== entry[0]);
    this.#entries.splice(place < 0 ? this.#entries.length : place, 0, entry);
  }

  delete(name) {
    requireArgumentCount(arguments.length, 1, 'FormData.delete');
    const unwanted = toUSVString(name);
    this.#entries = this.#entries.filter((entry) => entry[0] !== unwanted);
  }

  get(_name) {
    return this.#valuesOf('get', arguments)[0] ?? null;
  }

  getAll(_name) {
    return this.#valuesOf('getAll', arguments);
  }

  has(_name) {
    return this.#valuesOf('has', arguments).length > 0;
  }
}

addPairIteration(FormData, entriesOf);
defineInterface(FormData, (form) => {
  const names = new Set(form.keys());
  const unwrap = (values) => (values.length > 1 ? values : values[0]);
  return Object.fromEntries(Array.from(names, (name) => [name, unwrap(form.getAll(name))]));
});
