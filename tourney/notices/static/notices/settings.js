// Turns Web Push on for this browser, or says why it cannot be.

import { post } from "./api.js";

const section = document.getElementById("push");
const status = section.querySelector("[data-push-status]");
const button = section.querySelector("[data-push-on]");
const { api, key, worker } = section.dataset;
const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
const siteKey = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

const BLOCKED = "This browser has blocked notifications from this site. Allow them in its settings, then reload this page.";
const UNSUPPORTED = "This browser cannot take push. On an iPhone or iPad, add this page to the Home Screen, and open it from there.";

for (const field of document.querySelectorAll('[name="time_zone"]')) field.value = timeZone;
if (button) offerPush();

async function offerPush() {
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
    status.textContent = UNSUPPORTED;
    return;
  }
  if (Notification.permission === "denied") {
    status.textContent = BLOCKED;
    return;
  }
  const registration = await navigator.serviceWorker.getRegistration(worker);
  const current = await registration?.pushManager.getSubscription();
  const row = [...section.querySelectorAll("[data-endpoint]")].find((row) => row.dataset.endpoint === current?.endpoint);
  const isBlocked = Boolean(row?.hasAttribute("data-blocked"));
  section.querySelector("[data-push-blocked]").hidden = !isBlocked;
  if (row) row.querySelector("[data-this-device]").hidden = false;
  if (row && !isBlocked && hasSiteKey(current)) {
    status.textContent = "Push is on for this device.";
    return;
  }
  button.hidden = false;
  button.addEventListener("click", turnOn);
}

const hasSiteKey = (subscription) => String(new Uint8Array(subscription.options.applicationServerKey)) === String(siteKey);

async function turnOn() {
  button.disabled = true;
  try {
    // First, since Safari asks only in answer to a tap.
    const permission = await Notification.requestPermission();
    if (permission !== "granted") {
      status.textContent = permission === "denied" ? BLOCKED : "Push stays off until you allow notifications.";
      return;
    }
    const { pushManager } = await activeWorker();
    const earlier = await pushManager.getSubscription();
    if (earlier && !hasSiteKey(earlier)) await earlier.unsubscribe();
    const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: siteKey });
    await post(`${api}browsers/`, { ...subscription.toJSON(), name: deviceName(), time_zone: timeZone });
    location.reload();
  } catch (error) {
    status.textContent = `Push could not be turned on: ${error.message}`;
  } finally {
    button.disabled = false;
  }
}

// Not `serviceWorker.ready`, which waits for a worker that controls this page.
async function activeWorker() {
  const registration = await navigator.serviceWorker.register(worker);
  while (!registration.active) {
    const coming = registration.installing ?? registration.waiting;
    await new Promise((changed) => coming.addEventListener("statechange", changed, { once: true }));
  }
  return registration;
}

const deviceName = () => ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"].find((name) => navigator.userAgent.includes(name)) ?? "";
