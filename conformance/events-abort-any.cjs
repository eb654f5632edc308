// A combined signal takes the first reason, and fires in the order of creation, whenever it is read or listened to.
const [a, b] = [new AbortController(), new AbortController()];
const [unread, first, second, dropped, late] = [1, 2, 3, 4, 5].map(() => AbortSignal.any([a.signal, b.signal]));
const nested = AbortSignal.any([unread]);
const never = () => console.log('never');

first.onabort = () => console.log('first', second.aborted);
second.onabort = () => console.log('second');
dropped.addEventListener('abort', never);
dropped.removeEventListener('abort', never);
b.abort('b');
a.abort('a');
late.addEventListener('abort', never);
console.log(first.reason, dropped.aborted, late.aborted, nested.aborted, AbortSignal.any([]).aborted);
console.log(AbortSignal.any([first]).reason);

const keepAlive = setInterval(() => {}, 1000);
AbortSignal.any([AbortSignal.timeout(1)]).onabort = ({ target }) => {
  console.log(target.reason.name);
  clearInterval(keepAlive);
};
