// The engine's public names, which both `tickscope` and `tickscope/net` export.
export {
  defineGame,
  defineNetcode,
  episode,
  InputHistory,
  mesh,
  type Canvas,
  type Controller,
  type Controls,
  type EpisodeOptions,
  type EventListener,
  type Game,
  type Input,
  type MeshOptions,
  type Netcode,
  type NetcodeHost,
  type NetcodeLog,
  type NetcodePeer,
  type Packet,
  type SendOptions,
  type Simulation,
  type StepContext,
  type Transport,
} from './index';
export {
  defineHostGame,
  host,
  type ApplyContext,
  type Bucket,
  type HostGame,
  type HostIntent,
  type HostOptions,
  type HostRules,
  type OutcomeInfo,
} from './index';
export { Memory, type MemoryLayout, type MemoryOptions, type Rules } from '../state';
export { Wire, type SpanKind, type WireLayout } from '../trace';
