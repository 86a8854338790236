// The scenario that wrote format-1.tscope. It holds every kind of value, so that the file pins their encoding.
import { defineGame, defineScenario, Memory } from 'tickscope';

const game = defineGame({
  init: () => ({
    kinds: [null, undefined, true, -0, NaN, 1e9, 0.1, 2n ** 70n, 'é', '語', new Map([[1, new Set([2])]]), Int16Array.of(-1)],
    long: { text: 'x'.repeat(600), floats: new Float32Array(2000), units: Array.from({ length: 99 }, (_, id) => ({ id })) },
    wide: Object.fromEntries(Array.from({ length: 70 }, (_, i) => [`k${i}`, i])),
    ram: new Memory(9000, { layout: { 'player.x': { offset: 5000, type: 'u16' } } }),
    sum: 0,
  }),
  step(state, ctx) {
    state.ram.bytes[5000]++;
    state.sum += ctx.input('A') ?? 0;
  },
});

export default defineScenario({
  title: 'Format 1',
  game,
  ticks: 45,
  peers: { A: { input: ({ tick }) => tick >> 3, meta: { build: '1' } }, B: {} },
  network: { loss: 0.2 },
  events: [{ tick: 30, peer: 'B', write: (state) => state.ram.bytes[5000]++ }],
  expect: { tick: 30 },
});
