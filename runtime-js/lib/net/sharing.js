/**
 * How the workers of a cluster share a port. In a worker, `cluster` sets `request` to a function
 * `(owner, query, callback)`. A server or a UDP socket that is not exclusive then calls it instead of
 * binding, and gets `callback(errno, handle)`.
 */
export const sharing = { request: undefined };
