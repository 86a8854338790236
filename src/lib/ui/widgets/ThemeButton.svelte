<script lang="ts">
  import Moon from '@lucide/svelte/icons/moon';
  import Sun from '@lucide/svelte/icons/sun';
  import { useWorkbench } from '../model/workbench.svelte';

  const { theme } = useWorkbench();
</script>

<button class="button icon bare" aria-label="Switch theme" title="Switch theme" onclick={() => theme.toggle()}>
  {#if theme.name === 'dark'}<Sun />{:else}<Moon />{/if}
</button>
