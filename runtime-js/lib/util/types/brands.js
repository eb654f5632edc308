// Lets `util.types`, `inspect` and deep comparison know some classes without loading them. Until a class has loaded
// and put its own test here, it has no instances.

const unloaded = () => ({ has: (_object) => false });

export const keyObjects = unloaded();
export const cryptoKeys = unloaded();
export const urls = unloaded();
