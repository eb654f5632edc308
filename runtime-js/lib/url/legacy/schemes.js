// What the legacy API knows about schemes.

/** Whether URLs of this protocol always have `//` and a host. */
export const isSlashed = (protocol) => /^(https?|ftp|gopher|file|wss?):?$/.test(protocol);

/** A script is not split at a host, nor escaped. */
export const isScript = (protocol) => protocol === 'javascript:';
