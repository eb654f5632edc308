// What `new` gives for each kind of value that a constructor returns.
class Base { constructor(result) { return result; } }
class Derived extends Object { constructor(result) { super(); this.used = true; return result; } }
class Unborn extends Object { constructor(result) { return result; } }
for (const Class of [Base, Derived, Unborn]) {
  console.log([undefined, null, 1, 'text', []].map((result) => {
    try {
      return new Class(result).constructor.name;
    } catch (error) {
      return error.name;
    }
  }).join());
}
