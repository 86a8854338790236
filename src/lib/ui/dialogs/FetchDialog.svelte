<script lang="ts">
  import Modal from '../widgets/Modal.svelte';

  const { url, onanswer }: { url: string; onanswer: (isAccepted: boolean) => void } = $props();
</script>

<Modal title="Open a trace from {new URL(url).host || 'this link'}?" onclose={() => onanswer(false)}>
  <p>This link asks Tickscope to download a file. Nothing of yours is sent with the request.</p>
  <code>{url}</code>
  <div class="actions">
    <button class="button" onclick={() => onanswer(false)}>Cancel</button>
    <button class="button primary" onclick={() => onanswer(true)}>Open the trace</button>
  </div>
</Modal>

<style>
  code {
    padding: 8px 10px;
    overflow: hidden;
    border-radius: 6px;
    background: var(--raised);
    overflow-wrap: anywhere;
  }
</style>
