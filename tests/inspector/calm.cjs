// Passes in any order.
setTimeout(() => {}, 1);
