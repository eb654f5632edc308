/** Copies the accessors and methods of an object literal to `target`, hidden from enumeration. */
export function defineHidden(target, members) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const key of Reflect.ownKeys(descriptors)) descriptors[key].enumerable = false;
  Object.defineProperties(target, descriptors);
}
