// Two bots steer one ball through an endless
// world. It grows through six scales, while
// the state stays the same size.
import { defineScenario, mesh } from 'tickscope';
import { roller } from 'tickscope/games';

export default defineScenario(
  {
    ticks: 7200,
    latencyMs: 50,
    loss: 0.05,
    world: 1,
  },
  ({ ticks, latencyMs, loss, world }) => ({
    title: 'Rolling up an endless world',
    game: {
      ...roller,
      init: () => roller.init(world),
    },
    netcode: mesh({ inputDelay: 2 }),
    ticks,
    peers: {
      A: { input: roller.bot() },
      B: { input: roller.bot() },
    },
    network: { latencyMs, jitterMs: 10, loss },
    expect: { verdict: 'agree' },
  }),
);
