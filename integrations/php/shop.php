<?php

// A shop that sells one book through satim. See docs/guides/connect-a-shop.md.

declare(strict_types=1);

function database(): PDO
{
    $db = new PDO('sqlite:' . (getenv('DATABASE') ?: 'shop.db'));
    $db->exec('CREATE TABLE IF NOT EXISTS handled_events (id TEXT PRIMARY KEY)');
    $db->exec('CREATE TABLE IF NOT EXISTS shipments (reference TEXT NOT NULL)');
    return $db;
}

function buy(): void
{
    $payment = ['reference' => 'order-' . bin2hex(random_bytes(16)), 'amount' => '1500.00'];
    $curl = curl_init(getenv('SATIM_URL') . '/v1/payments');
    curl_setopt_array($curl, [
        CURLOPT_HTTPHEADER => ['Authorization: Bearer ' . getenv('SATIM_API_KEY'), 'Content-Type: application/json'],
        CURLOPT_POSTFIELDS => json_encode($payment),
        CURLOPT_RETURNTRANSFER => true,
        CURLOPT_FAILONERROR => true,
        CURLOPT_TIMEOUT => 10,
    ]);
    $reply = curl_exec($curl) ?: throw new RuntimeException(curl_error($curl));
    header('Location: ' . json_decode($reply)->checkout_url, true, 303);
}

// Standard Webhooks: an HMAC of the id, the time and the bytes as they came.
function isSigned(string $body): bool
{
    $secret = getenv('SATIM_WEBHOOK_SECRET') ?: throw new RuntimeException('set SATIM_WEBHOOK_SECRET');
    $key = base64_decode(substr($secret, strlen('whsec_')));
    $id = $_SERVER['HTTP_WEBHOOK_ID'] ?? '';
    $time = (int) ($_SERVER['HTTP_WEBHOOK_TIMESTAMP'] ?? 0);
    $expected = 'v1,' . base64_encode(hash_hmac('sha256', "$id.$time.$body", $key, true));
    $signatures = explode(' ', $_SERVER['HTTP_WEBHOOK_SIGNATURE'] ?? '');
    $matching = array_filter($signatures, fn (string $given): bool => hash_equals($expected, $given));
    return $matching !== [] && abs(time() - $time) <= 300;
}

function paymentEvent(): int
{
    $body = file_get_contents('php://input');
    if (!isSigned($body)) {
        return 400;
    }
    $event = json_decode($body, flags: JSON_THROW_ON_ERROR);
    // An event can come twice. Its id and its effect commit together, so it counts once.
    $db = database();
    $db->beginTransaction();
    $noted = $db->prepare('INSERT INTO handled_events VALUES (?) ON CONFLICT DO NOTHING');
    $noted->execute([$event->id]);
    if ($noted->rowCount() === 1 && $event->type === 'payment.paid') {
        $db->prepare('INSERT INTO shipments VALUES (?)')->execute([$event->data->reference]);
    }
    $db->commit();
    return 204;
}

function shipments(): void
{
    header('Content-Type: application/json', true, 200);
    echo json_encode(database()->query('SELECT reference FROM shipments')->fetchAll(PDO::FETCH_COLUMN));
}

// Until the handler says otherwise, a fatal error must not pass for a delivery.
http_response_code(500);
match ($_SERVER['REQUEST_METHOD'] . ' ' . parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH)) {
    'POST /buy' => buy(),
    'POST /payment-events' => http_response_code(paymentEvent()),
    'GET /shipments' => shipments(),
    default => http_response_code(404),
};
