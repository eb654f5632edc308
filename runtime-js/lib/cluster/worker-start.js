// A worker's side of a cluster: borrowing addresses from the primary, and leaving in good order.

import { requireBuiltin } from 'native:loader';
import { sharing } from '../net/sharing.js';
import { cluster, Worker } from './cluster.js';
import { Link } from './link.js';

/** By the primary's key: `{ owner, handle }`, where the owner is a server or a UDP socket. */
const borrowed = new Map();
/** For each address that was asked for, how many servers have used it and how many still do. */
const indexes = new Map();
let link;

/** Stands in for the listener that the primary keeps in a round-robin cluster. */
class RemoteListener {
  #sockname;
  #path;
  #keepAlive = setInterval(() => {}, 2 ** 31 - 1);

  constructor(sockname, path) {
    this.#sockname = sockname;
    this.#path = path;
  }

  listen() {
    return 0;
  }

  getsockname(out) {
    Object.assign(out, this.#sockname);
    return 0;
  }

  openToAll(isReadable, isWritable) {
    const fs = requireBuiltin('fs');
    fs.chmodSync(
      this.#path,
      fs.statSync(this.#path).mode | (isReadable ? 0o444 : 0) | (isWritable ? 0o222 : 0),
    );
    return 0;
  }

  ref() {
    this.#keepAlive.ref();
  }

  unref() {
    this.#keepAlive.unref();
  }

  close() {
    clearInterval(this.#keepAlive);
  }
}

/** Numbers this worker's servers on one address, from 0 again once all have closed. Also returns what counts one as closed. */
function takeIndex({ address, port, addressType, fd }) {
  const name = [address, port, addressType, fd].join(':');
  const state = indexes.get(name) ?? { next: 0, open: 0 };
  indexes.set(name, state);
  state.open++;
  return [state.next++, () => --state.open === 0 && indexes.delete(name)];
}

function borrowAddress(owner, query, callback) {
  const isPath = query.addressType === -1 && !query.address.startsWith('\0');
  const address = isPath ? requireBuiltin('path').resolve(query.address) : query.address;
  const [index, freeIndex] = takeIndex({ ...query, address });
  link.send(
    { ...query, act: 'queryServer', address, index, data: owner._getServerData?.() },
    undefined,
    ({ errno, key, sockname, data }, shared) => {
      if (errno) {
        freeIndex();
        return callback(errno, null);
      }
      if (data) owner._setServerData?.(data);
      const handle = shared ?? new RemoteListener(sockname, address);
      const { close } = handle;
      handle.close = (...args) => {
        handle.close = close;
        borrowed.delete(key);
        freeIndex();
        link.send({ act: 'close', key });
        return handle.close(...args);
      };
      borrowed.set(key, { owner, handle });
      owner.once('listening', () => {
        cluster.worker.state = 'listening';
        link.send({ ...query, act: 'listening', port: owner.address()?.port || query.port });
      });
      callback(0, handle);
    },
  );
}

function takeConnection(offer, connection) {
  const { owner, handle } = borrowed.get(offer.key) ?? {};
  const isFull = owner?._connections >= (owner?.maxConnections ?? Infinity) && !owner.dropMaxConnection;
  const accepted = handle?.onconnection !== undefined && !isFull;
  link.reply(offer, { accepted });
  if (accepted) handle.onconnection(0, connection);
  else connection?.close();
}

/** Closes every borrowed address, waits for their connections to end, and calls `then`. */
function windDown(then) {
  cluster.worker.exitedAfterDisconnect = true;
  let open = borrowed.size + 1;
  const closeOne = () => --open === 0 && then();
  for (const { owner } of [...borrowed.values()]) owner.close(closeOne);
  closeOne();
}

const leave = () => process.connected && process.disconnect();
const tellAndLeave = () => link.send({ act: 'exitedAfterDisconnect' }, undefined, leave);

const workerMethods = {
  disconnect() {
    if (this.state !== 'disconnecting' && this.state !== 'destroying') {
      this.state = 'disconnecting';
      windDown(tellAndLeave);
    }
    return this;
  },

  destroy() {
    if (this.state === 'destroying') return;
    this.exitedAfterDisconnect = true;
    if (!this.isConnected()) process.exit(0);
    this.state = 'destroying';
    process.once('disconnect', () => process.exit(0));
    tellAndLeave();
  },
};

export function startWorker(id) {
  const worker = new Worker({ id: Number(id), process, state: 'online' });
  Object.assign(Worker.prototype, workerMethods);
  Object.assign(cluster, {
    isWorker: true,
    isMaster: false,
    isPrimary: false,
    worker,
    _getServer: borrowAddress,
  });
  sharing.request = (...args) => cluster._getServer(...args);
  process.once('disconnect', () => {
    worker.emit('disconnect');
    // The primary has died or cut us off, so nothing more will be asked of this worker.
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  link = new Link(process, { newconn: takeConnection, disconnect: () => windDown(leave) });
  link.send({ act: 'online' });
}
