// The private members of a UDP socket that old programs reach for (DEP0112).

import { deprecate } from '../util/deprecate.js';
import { Socket } from './socket.js';
import { kState, openHandle } from './state.js';

const FIELDS = {
  _handle: 'handle',
  _receiving: 'isReceiving',
  _bindState: 'binding',
  _queue: 'waiting',
  _reuseAddr: 'reuseAddr',
};

const warnOnUse = (name, method) => deprecate(method, `Socket.prototype.${name} is deprecated`, 'DEP0112');

for (const [name, field] of Object.entries(FIELDS)) {
  Object.defineProperty(Socket.prototype, name, {
    get: warnOnUse(name, function () {
      return this[kState][field];
    }),
    set: warnOnUse(name, function (value) {
      this[kState][field] = value;
    }),
  });
}

Socket.prototype._healthCheck = warnOnUse('_healthCheck()', function () {
  openHandle(this);
});

Socket.prototype._stopReceiving = warnOnUse('_stopReceiving()', function () {
  this[kState].handle?.recvStop();
  this[kState].isReceiving = false;
});
