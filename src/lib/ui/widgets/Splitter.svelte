<script lang="ts">
  import { PaneResizer } from 'paneforge';

  const { label }: { label: string } = $props();
</script>

<PaneResizer class="splitter" aria-label={label} />

<style>
  :global(.splitter) {
    position: relative;
    z-index: 2;
    flex: 0 0 1px;
    background: var(--line);
  }

  :global(.splitter::after) {
    content: '';
    position: absolute;
    inset: -3px;
  }

  :global(.splitter:is(:hover, :focus-visible, [data-active])) {
    outline: 1px solid var(--accent);
    outline-offset: 0;
    background: var(--accent);
  }
</style>
