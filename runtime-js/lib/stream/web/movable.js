// Lets web streams be listed for transfer. The code that moves them loads when one is.

import { load } from 'native:loader';
import { kCheckTransfer, kDeserialize, kTransfer } from '../../internal/transfer.js';

const bridge = () => load('stream/web/bridge.js');

/** @param {string} file The file in this folder that exports `Class`. */
export function makeMovable(Class, file) {
  const { name } = Class;
  const define = (target, key, value) => Object.defineProperty(target, key, { value, configurable: true });
  define(Class.prototype, kCheckTransfer, function check() {
    bridge().requireUnlocked(name, this);
  });
  define(Class.prototype, kTransfer, function transfer() {
    return { data: bridge().MOVES[name].send(this), deserializeInfo: `stream/web/${file}:${name}` };
  });
  define(Class, kDeserialize, (data) => bridge().MOVES[name].receive(data));
}
