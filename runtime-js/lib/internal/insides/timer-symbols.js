// Tools that list what keeps a process alive, such as `wtfnode`, find this own symbol of a timer by its description.

const REFED = Symbol('refed');

const property = {
  configurable: true,
  get() {
    return this.hasRef();
  },
};

/** Only a timer that a hook sees pays for it. */
export const exposeRefState = (timer) => Reflect.defineProperty(timer, REFED, property);
