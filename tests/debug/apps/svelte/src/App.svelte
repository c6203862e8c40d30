<script>
  import Button from './Button.svelte';

  let status = $state('Ready');
  const heading = 'Your orders';
  async function save() {
    const response = await fetch('/api/orders', { method: 'POST' });
    status = response.ok ? 'Saved' : 'Could not save';
  }
</script>

<main>
  <h1>{heading}</h1>
  <Button>Cancel</Button>
  <Button onclick={save}>Save</Button>
  <p>{status}</p>
  <div class="banner" style="width: 600px">Sale</div>
</main>
