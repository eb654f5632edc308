// Lets web streams be listed for transfer. The code that moves them loads when one is.

import { load } from 'native:loader';
import { kCheckTransfer, kDeserialize, kTransfer } from '../../internal/transfer.js';

const bridge = () => load('stream/web/bridge.js');

/** @param {string} deserializeInfo Where the receiving thread finds `Class`, as `file:export`. */
export function makeMovable(Class, deserializeInfo) {
  const { name } = Class;
  const define = (target, key, value) => Object.defineProperty(target, key, { value, configurable: true });
  define(Class.prototype, kCheckTransfer, function check() {
    bridge().requireUnlocked(name, this);
  });
  define(Class.prototype, kTransfer, function transfer() {
    // A transform stream and one of its sides may both be listed.
    bridge().requireUnlocked(name, this);
    return { data: bridge().MOVES[name].send(this), deserializeInfo };
  });
  define(Class, kDeserialize, (data) => bridge().MOVES[name].receive(data));
}
