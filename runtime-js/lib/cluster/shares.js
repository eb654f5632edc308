// The two ways in which the primary shares one address among workers.
//
// A member is `{ worker, link }`. `join` calls back with `(errno, reply, handle)`, and `leave` says whether the last has gone.

import { load } from 'native:loader';
import { bindListener } from '../net/bind.js';

const DEFAULT_BACKLOG = 511;

export const isUdp = (query) => query.addressType === 'udp4' || query.addressType === 'udp6';

/** Every worker gets the socket itself, and the kernel chooses among them. */
export class SharedSocket {
  #members = new Set();
  /** Or a negative errno. */
  #handle;

  constructor(_key, query) {
    this.#handle = isUdp(query) ? load('dgram/bind.js').bindUdp(query) : bindListener(query);
  }

  has(member) {
    return this.#members.has(member);
  }

  join(member, callback) {
    if (typeof this.#handle === 'number') return callback(this.#handle);
    this.#members.add(member);
    callback(0, undefined, this.#handle);
  }

  leave(member) {
    if (!this.#members.delete(member) || this.#members.size > 0) return false;
    this.#handle.close();
    return true;
  }
}

/** The primary accepts, and hands each connection to the worker that has been free for longest. */
export class RoundRobin {
  #key;
  #listener;
  #errno;
  /** Each member, with the connection that it has been offered and has not answered for. */
  #members = new Map();
  #free = new Set();
  #waiting = [];

  constructor(key, query) {
    this.#key = key;
    const listener = bindListener(query);
    this.#errno = typeof listener === 'number' ? listener : listener.listen(query.backlog || DEFAULT_BACKLOG);
    if (this.#errno < 0) {
      listener.close?.();
      return;
    }
    this.#listener = listener;
    listener.onconnection = (errno, connection) => {
      if (errno === 0) this.#waiting.push(connection);
      this.#distribute();
    };
  }

  has(member) {
    return this.#members.has(member);
  }

  join(member, callback) {
    if (this.#errno < 0) return callback(this.#errno);
    const sockname = {};
    if (this.#listener.kind === 'tcp') this.#listener.getsockname(sockname);
    callback(0, { sockname });
    this.#members.set(member, undefined);
    this.#free.add(member);
    this.#distribute();
  }

  #distribute() {
    while (this.#waiting.length > 0 && this.#free.size > 0) {
      const [member] = this.#free;
      this.#free.delete(member);
      this.#offer(member, this.#waiting.shift());
    }
  }

  #offer(member, connection) {
    this.#members.set(member, connection);
    member.link.send({ act: 'newconn', key: this.#key }, connection, ({ accepted }) => {
      if (this.#members.get(member) !== connection) return;
      this.#members.set(member, undefined);
      this.#free.add(member);
      if (accepted) connection.close();
      else this.#waiting.unshift(connection);
      this.#distribute();
    });
  }

  leave(member) {
    // A worker answers in order, so one that leaves with an offer open has not taken it.
    const offered = this.#members.get(member);
    if (!this.#members.delete(member)) return false;
    this.#free.delete(member);
    if (offered) this.#waiting.unshift(offered);
    this.#distribute();
    if (this.#members.size > 0) return false;
    for (const connection of this.#waiting.splice(0)) connection.close();
    this.#listener.close();
    return true;
  }
}
