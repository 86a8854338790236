// Two bots fight over a poor network, and
// agree. A starting point for your own.
import { defineScenario, mesh } from 'tickscope';
import { duel } from 'tickscope/games';

export default defineScenario(
  {
    ticks: 1800,
    latencyMs: 80,
    loss: 0.1,
    inputDelay: 2,
  },
  (knobs) => ({
    title: 'A duel on a poor network',
    game: duel,
    netcode: mesh({ inputDelay: knobs.inputDelay }),
    ticks: knobs.ticks,
    peers: {
      A: { input: duel.bot(1) },
      B: { input: duel.bot(2) },
    },
    network: {
      latencyMs: knobs.latencyMs,
      jitterMs: 20,
      loss: knobs.loss,
      duplicate: 0.02,
      reorder: 0.05,
    },
    expect: { verdict: 'agree' },
  }),
);
