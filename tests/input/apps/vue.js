// Vue's form bindings and key modifiers, with an IMask field and a SortableJS list.

import IMask from 'imask';
import Sortable from 'sortablejs';
import { createApp } from 'vue/dist/vue.esm-bundler.js';

createApp({
  data: () => ({ form: { name: '', note: '', age: 0, size: 'S', tags: [] } }),
  methods: { log: text => window.log.push(text) },
  mounted() {
    const { phone, list } = this.$refs;
    IMask(phone, { mask: '(000) 000-0000', lazy: false });
    const onEnd = () => this.log([...list.children].map(item => item.textContent).join());
    Sortable.create(list, { animation: 150, onEnd });
  },
  template: `
    <form @submit.prevent="log(JSON.stringify(form))">
      <input aria-label="Name" v-model.trim="form.name" @keyup.esc="form.name = ''">
      <input aria-label="Age" type="number" v-model="form.age">
      <select aria-label="Size" v-model="form.size"><option>S</option><option>L</option></select>
      <label><input type="checkbox" value="gift" v-model="form.tags"> Gift</label>
      <input aria-label="Note" v-model.lazy="form.note">
      <button :disabled="!form.name">Order</button>
    </form>
    <input id="phone" ref="phone" aria-label="Phone">
    <ul ref="list">
      <li v-for="item in ['One', 'Two', 'Three', 'Four']" style="height: 40px">{{ item }}</li>
    </ul>`,
}).mount('#app');
