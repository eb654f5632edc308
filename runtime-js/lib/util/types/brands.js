// Lets `util.types` and deep comparison know some classes without loading them. Their constructors add to these.

export const keyObjects = new WeakSet();
export const cryptoKeys = new WeakSet();

/** URLs are too many to keep in a `WeakSet`, so their class puts its own test here when it loads. */
export const urls = { has: (_object) => false };
