// The TLS sessions that an https.Agent keeps, one for each of its pools. Packages use its layout and names.

export const sessionMethods = {
  _getSession(key) {
    return this._sessionCache.map[key];
  },

  _cacheSession(key, session) {
    if (!(this.maxCachedSessions > 0)) return;
    const { map, list } = this._sessionCache;
    if (!Object.hasOwn(map, key)) list.push(key);
    map[key] = session;
    if (list.length > this.maxCachedSessions) delete map[list.shift()];
  },

  _evictSession(key) {
    const { map, list } = this._sessionCache;
    if (!Object.hasOwn(map, key)) return;
    list.splice(list.indexOf(key), 1);
    delete map[key];
  },
};

/** These decide whom a request trusts, and the name of its pool does not show them. */
const UNNAMED_OPTIONS = ['checkServerIdentity', 'secureContext', 'allowPartialTrustChain'];

/** Connects, and resumes the pool's last session, unless that would skip a check of this request's own. */
export function withSessionCache(agent, options, connect) {
  const key = options._agentKey;
  const isShared = (name) => options[name] === agent.options[name];
  if (!key || !agent?._sessionCache || !UNNAMED_OPTIONS.every(isShared)) return connect(options);
  return connect({ session: agent._getSession(key), ...options })
    .on('session', (session) => agent._cacheSession(key, session))
    .once('close', (hadError) => hadError && agent._evictSession(key));
}
