// Lets `util.types` and deep comparison know some classes without loading them. Their constructors add to these.

export const keyObjects = new WeakSet();
export const cryptoKeys = new WeakSet();
export const urls = new WeakSet();
