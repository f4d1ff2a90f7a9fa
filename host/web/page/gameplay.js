// One build of gameplay. Its stack and statics lie at the start of the host's memory, where there is
// room for one instance. A build gets a fresh one when its turn comes, and after a trap.

/** That room. The same number is in host/src/build/web.rs. */
const OWN_BYTES = 12 << 20;

let running = null;

export class Gameplay {
  constructor(module, memory) {
    Object.assign(this, { module, memory });
  }

  enter(hostTable, callback) {
    if (running?.owner !== this) {
      running = null;
      new Uint8Array(this.memory.buffer, 0, OWN_BYTES).fill(0);
      try {
        const { exports } = new WebAssembly.Instance(this.module, { env: { memory: this.memory } });
        // This is what registers gameplay's types.
        exports.__wasm_call_ctors();
        const lent = exports.__indirect_function_table.grow(1, hostTable.get(callback));
        running = { owner: this, entry: exports.hotshot_entry, lent };
      } catch (error) {
        throw `gameplay needs something that a page cannot give it: ${error.message}`;
      }
    }
    return running.lent;
  }

  call(call, block) {
    try {
      return running.entry(call, block);
    } catch (trap) {
      running = null;
      throw trap.message;
    }
  }
}
