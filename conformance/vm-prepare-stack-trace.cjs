// An error made in a context is formatted by that context's Error.prepareStackTrace, or else by the main one's. Jest's source maps count on it.
const vm = require('node:vm');
const own = vm.createContext();
console.log(
  vm.runInContext('Error.prepareStackTrace = () => "context hook"; new Error("x").stack', own).split('\n')[0],
);
console.log(vm.runInContext('const o = {}; Error.captureStackTrace(o); o.stack', own).split('\n')[0]);
Error.prepareStackTrace = () => 'main hook';
console.log(vm.runInNewContext('new Error("x").stack').split('\n')[0]);
console.log(vm.runInNewContext('const o = {}; Error.captureStackTrace(o); o.stack').split('\n')[0]);
