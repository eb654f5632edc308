import { load } from 'native:loader';

/** The log of `NODE_DEBUG=http`. Without that variable there is none, and `util` stays unloaded. */
export const debug = process.env.NODE_DEBUG ? load('util/debuglog.js').debuglog('http') : undefined;
