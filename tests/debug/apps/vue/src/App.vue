<script setup>
import { ref } from 'vue';
import Button from './Button.vue';

const status = ref('Ready');
const heading = 'Your orders';
async function save() {
  const response = await fetch('/api/orders', { method: 'POST' });
  status.value = response.ok ? 'Saved' : 'Could not save';
}
</script>

<template>
  <main>
    <h1>{{ heading }}</h1>
    <Button>Cancel</Button>
    <Button @click="save">Save</Button>
    <p>{{ status }}</p>
    <div class="banner" style="width: 600px">Sale</div>
  </main>
</template>
