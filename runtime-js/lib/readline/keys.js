// Turns what a terminal sends into 'keypress' events.

import { requireBuiltin } from 'native:loader';

const ESCAPE = '\x1b';
const ESCAPE_CODE_TIMEOUT = 500;

const LETTER_KEYS = { A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home' };
const FUNCTION_LETTERS = 'PQRS';
const NUMBERED_KEYS = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
};
const FUNCTION_NUMBERS = [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24];

/** What each code means, in the dialects of xterm, rxvt, PuTTY and the Linux console. */
const CODES = new Map([
  ['[Z', { name: 'tab', shift: true }],
  ['[200~', { name: 'paste-start' }],
  ['[201~', { name: 'paste-end' }],
  ['[[5~', { name: 'pageup' }],
  ['[[6~', { name: 'pagedown' }],
  ...[...'ABCDE'].flatMap((letter, index) => [
    [`[[${letter}`, { name: `f${index + 1}` }],
    [`[${letter.toLowerCase()}`, { name: LETTER_KEYS[letter], shift: true }],
    [`O${letter.toLowerCase()}`, { name: LETTER_KEYS[letter], ctrl: true }],
  ]),
  ...['[', 'O'].flatMap((introducer) => [
    ...Object.entries(LETTER_KEYS).map(([letter, name]) => [introducer + letter, { name }]),
    ...[...FUNCTION_LETTERS].map((letter, index) => [introducer + letter, { name: `f${index + 1}` }]),
  ]),
  ...Object.entries(NUMBERED_KEYS).flatMap(([number, name]) => [
    [`[${number}~`, { name }],
    [`[${number}$`, { name, shift: true }],
    [`[${number}^`, { name, ctrl: true }],
  ]),
  ...FUNCTION_NUMBERS.map((number, index) => [`[${number}~`, { name: `f${index + 1}` }]),
]);

const CHARACTER_NAMES = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESCAPE]: 'escape',
  ' ': 'space',
};

/** The start of a sequence that needs at least one more character. */
const UNFINISHED = /^\x1b\x1b?(?:O\d?|\[\[?\d{0,3}(?:;\d?)?)?$/;
const CODED = /^\x1b\x1b?(O|\[\[?)([\s\S]+)$/;

/** Splits what follows the introducer into the code of the key, and xterm's number for its modifiers. */
function splitModifiers(body) {
  const numbered = /^(\d\d?)(?:;(\d))?([~^$])$/.exec(body);
  if (numbered) return [numbered[1] + numbered[3], numbered[2]];
  const lettered = /^(?:(?:\d;)?(\d))?([A-Za-z])$/.exec(body);
  return lettered ? [lettered[2], lettered[1]] : [body, undefined];
}

function describeKey(sequence) {
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const isEscaped = sequence[0] === ESCAPE;
  const coded = isEscaped && CODED.exec(sequence);
  if (coded) {
    const [rest, modifiers = 1] = splitModifiers(coded[2]);
    const bits = Math.max(0, modifiers - 1);
    const code = coded[1] + rest;
    const held = { shift: (bits & 1) !== 0, meta: (bits & 10) !== 0, ctrl: (bits & 4) !== 0 };
    return Object.assign(key, held, { code, name: 'undefined' }, CODES.get(code));
  }
  const character = isEscaped ? sequence.replace(/^\x1b+(?=[\s\S])/, '') : sequence;
  key.meta = isEscaped;
  if (Object.hasOwn(CHARACTER_NAMES, character)) {
    key.name = CHARACTER_NAMES[character];
  } else if (character <= '\x1a' && !isEscaped) {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[0-9a-z]$/i.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
  return key;
}

const DECODING = Symbol('keypressDecoder');

/** @param {object} [lineInterface] Its `escapeCodeTimeout` tells the Escape key from the start of a sequence. */
export function emitKeypressEvents(stream, lineInterface = {}) {
  if (stream[DECODING]) return;
  const decoder = new (requireBuiltin('string_decoder').StringDecoder)('utf8');
  stream[DECODING] = decoder;
  let pending = '';
  let timer;

  function emitPending() {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', sequence[0] === ESCAPE ? undefined : sequence, describeKey(sequence));
  }

  function onData(data) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', awaitListener);
      return;
    }
    const characters = [...decoder.write(data)];
    if (characters.length === 0) return;
    clearTimeout(timer);
    for (const [index, character] of characters.entries()) {
      // A tab in the middle of pasted text is text.
      lineInterface.isCompletionEnabled = index === characters.length - 1;
      pending += character;
      if (pending[0] !== ESCAPE || !UNFINISHED.test(pending)) emitPending();
    }
    if (pending.endsWith(ESCAPE))
      timer = setTimeout(emitPending, lineInterface.escapeCodeTimeout ?? ESCAPE_CODE_TIMEOUT);
  }

  function awaitListener(event) {
    if (event !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', awaitListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', awaitListener);
}
