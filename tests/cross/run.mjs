// Prints the digest of the WebAssembly module that is named on the command line.
import { readFileSync } from "node:fs";

const fail = (at, length) => {
  throw new Error(Buffer.from(instance.exports.memory.buffer, at, length).toString());
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { fail } });
console.log(BigInt.asUintN(64, instance.exports.digest()).toString(16));
