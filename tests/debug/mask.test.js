// What masking hides and what it leaves, without a browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addTypedSecret } from '../../src/page/engine/debug/secrets/typed.js';

// The engine's modules look at this class as they load.
globalThis.Node = class {};
const { mask, maskErrorBody, maskHeader } = await import('../../src/page/engine/debug/mask.js');

/** Each line marks what must be hidden as «this». */
function expectMasked(lines, how = mask) {
  const texts = lines.trim().split(/\n */);
  assert.deepEqual(
    texts.map(text => how(text.replace(/[«»]/g, ''))),
    texts.map(text => text.replace(/«.*?»/g, '***')),
  );
}

test('values are hidden by their names', () => {
  expectMasked(String.raw`
    {"password":{"old":"«a»","new":"«b}»"},"user":"ada"}
    {"credentials":{"value":"«x»","type":"otp","more":[{"n":«12»}]},"id":7}
    {"tokens":{"access":"«abc»","expires_in":3600},"apiKeys":["«a]»","«b»"]}
    {"session":{"user":"ada","token":"«t»"}}
    {credentials: Login {user: "«ada»"}, next: "kept"}
    {"secrets":{"a":"«cut sho»
    {"encryption_key":"«k»","stripeKey":"«k»","mapsKey":"«9f8Ab7c6D5e4f3a2B1c0»","pin":«1234»}
    {"password":"«a\\»","user":"ada"}
    {"body":"{\"password\":\"«a\\\"b»\",\"user\":\"ada\"}"}
    {"fields":[{"name":"password","value":"«x»"},{"name":"user","value":"ada"}]}
    <meta name="csrf-token" content="«x»">
    <input name="csrf" type="hidden" value="«x»"><input value='«x»' type=password><input name="q" value="a">
    [["x-api-key","«abc1»"],["accept","1"]] {jwt: {value: "«x»"}} {"PHPSESSID":"«x»"}
    <login><user>ada</user><password>«a b»</password><n:Token Type="x">«<![CDATA[<t>]]>»</n:Token></login>
    <credentials><value>«x»</value></credentials><id>7</id>
    <password>«cut…»
    /maps?key=«0123456789abcdef0123456789abcdef»&z=3
    /maps?key=«123e4567-e89b-12d3-a456-426614174000»
    /in?next=%2Fcb%3Faccess_token%3D«abc»%26x%3D1&y=2
    /in?a=%2Fb%3Fnext%3D%252Fcb%253Ftoken%253D«abc»&y=2
    data=%7B%22password%22%3A+%22«a+b»%22%7D&y=2
    user%5Bpassword%5D=«%22a%26b»&pass=«it's»&y=2
    Authorization: Token «abc» was sent
    authorization: «Digest username="ada", response="abc"»
    Cookie: «a=1; b=two; c="three"» was sent
    password = «x1»
    password: «hunTer!two»`);
  const part = value => `Content-Disposition: form-data; name="password"\r\n\r\n${value}\r\n--x`;
  assert.equal(mask(part('a b')), part('***'));
  assert.deepEqual(maskHeader(['x-maps-key', 'k']), ['x-maps-key', '***']);
});

test('credentials are hidden by their look', () => {
  expectMasked(`
    redis://:«pw»@db:6379 and postgres://ada:«p@ss»@db/shop
    sent bearer «abcdefghijklmnop» and Basic «YWRhOmh1bnRlcjI=»
    [["Authorization","Token «abc123def456»"]]
    /x?h=Bearer%20«abcdefghijkl%2Bmn»&y=2
    /x?k=«AIza${'a'.repeat(35)}»
    got «eyJhbGciOiJI.eyJzdWIi.c2ln»`);
});

test('what debugging needs is kept', () => {
  expectMasked(String.raw`
    {"key":"ArrowDown","sortKey":"9f8Ab7c6D5e4f3a2B1c0","i18nKey":"checkout.step2.title"}
    {"key":"123e4567-e89b-12d3-a456-426614174000"} {"key":"507f1f77bcf86cd799439011"}
    {"key":"uploads/9f8Ab7c6D5e4f3a2B1c0.png"} /list?key=name&max_tokens=100
    Each child in a list should have a unique "key" prop. <li key="row-12">
    {max_tokens: 100, "tokens":{"input":12}, tokenizer: "bpe", secretary: "Ann"}
    SyntaxError: Unexpected token < in JSON at position 0
    Unexpected token '<', "<!DOCTYPE "... is not valid JSON
    Invalid token: expired. Could not reset password: AuthApiError: rate limit
    Basic authentication failed, as did bearer authentication
    Authorization: Bearer undefined
    POST /api/session: 500 ["password","email"] {"token":{"symbol":"ETH","name":"Ether"}}
    {credentials: "include", password: "", token: null} /x?token=undefined
    {password: {type: "minLength", message: "Too short"}, "passwordPolicy":{"min":8}}
    {"label":"Your password:","next":"/x?token=","id":7}
    The above error occurred in the <PasswordInput> component: at <Form>
    const token = await sha256(x); const secret = sha256(y); if (token == 1) {}
    http://localhost:3000?email=ada%40example.com 100% \d %E0%A4 &#x110000;`);
  const header = ['access-control-allow-credentials', 'true'];
  assert.deepEqual(maskHeader(header), header);
  expectMasked(
    `{"password":["is too short","Required"],"token":"has expired","secret":"«abc»"}`,
    maskErrorBody,
  );
});

test('a typed password is hidden in each usual spelling, whole or cut', () => {
  const inJson = text => JSON.stringify(text).slice(1, -1);
  const inForm = text => String(new URLSearchParams({ a: text })).slice(2);
  const inAscii = text =>
    inJson(text).replace(
      /[^ -~]|[<&]/g,
      unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  const inHtml = text => text.replace(/[&"<']/g, character => `&#${character.charCodeAt(0)};`);
  const spellings = [String, inJson, inForm, inAscii, inHtml, encodeURIComponent, encodeURI];
  for (const secret of [
    'Summer2026!',
    'p@ss "w0rd\\ <x>!',
    "100%41+a\\n&amp;'b",
    'pässwörd🔑~?>',
  ]) {
    addTypedSecret(secret);
    for (const outer of spellings) {
      for (const inner of spellings) {
        assert.equal(mask(`a ${outer(inner(secret))} z`), 'a *** z', outer(inner(secret)));
      }
      const whole = outer(secret);
      for (let end = outer(secret.slice(0, 6)).length; end < whole.length; end++) {
        assert.equal(mask(`a ${whole.slice(0, end)}…`), 'a ***…', whole.slice(0, end));
      }
    }
    for (const user of ['', 'a:', 'ab:', 'abc:']) {
      for (const alphabet of ['base64', 'base64url']) {
        const masked = mask(`"${Buffer.from(user + secret).toString(alphabet)}"`);
        assert.match(masked, new RegExp(`^"\\w{${Math.floor((user.length * 4) / 3)}}\\*{3}"$`));
      }
    }
  }
  addTypedSecret('Tr0ub4dor and 3!');
  addTypedSecret('cookie');
  expectMasked(`
    _1_password=«Tr0ub4dor and 3!»&x=1
    {"«cookie»":"«other»"}
    /sale/Summer`);
});

// At this length, a search that began anew at each repeat would run for many minutes.
test('repetitive text does not stall masking', () => {
  const units = String.raw`key= key:" token: token:{ token=[" token:' cookie: cookie:a=; auth:digest+ <a> <token><![CDATA[ ://a: eyJ- \\ %25 a name="token"value=" sk- 1 ["token","1`;
  for (const unit of [
    ...units.split(' '),
    'token ',
    '<input name=token value="',
    'Basic a',
    'password = ',
  ]) {
    assert.ok(mask(`${unit.repeat(500_000 / unit.length)}\n`).length > 0);
  }
});
