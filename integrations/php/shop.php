<?php

// A shop that sells one book through satim. See docs/guides/connect-a-shop.md.

declare(strict_types=1);

require __DIR__ . '/satim/load.php';

function database(): PDO
{
    $db = new PDO('sqlite:' . (getenv('DATABASE') ?: 'shop.db'));
    $db->exec('CREATE TABLE IF NOT EXISTS handled_events (id TEXT PRIMARY KEY)');
    $db->exec('CREATE TABLE IF NOT EXISTS shipments (reference TEXT NOT NULL)');
    return $db;
}

function satim(): Satim\Client
{
    return new Satim\Client((string) getenv('SATIM_URL'), (string) getenv('SATIM_API_KEY'));
}

function page(string $html): void
{
    http_response_code(200);
    echo '<!doctype html><html lang="en"><title>Bookshop</title>',
        '<meta name="viewport" content="width=device-width">', "<main>$html</main>";
}

function buy(): void
{
    $reference = 'order-' . bin2hex(random_bytes(12));
    $shopUrl = getenv('SHOP_URL') ?: "http://127.0.0.1:{$_SERVER['SERVER_PORT']}";
    $sale = ['reference' => $reference, 'amount' => '1500.00', 'return_url' => "$shopUrl/orders/$reference"];
    header('Location: ' . satim()->create_payment($sale)['checkout_url'], true, 303);
}

// This page only shows the order, and ships nothing. Nobody can guess its address.
function order(string $reference): void
{
    $payment = satim()->get('payments', ['reference' => $reference])['data'][0] ?? null;
    if ($payment === null) {
        http_response_code(404);
        return;
    }
    $shipment = database()->prepare('SELECT 1 FROM shipments WHERE reference = ?');
    $shipment->execute([$reference]);
    $shipped = $shipment->fetch() ? 'yes' : 'not yet';
    if ($shipped !== 'yes') {
        header('Refresh: 3');
    }
    page(<<<HTML
        <h1>Your order</h1>
        <p>$reference
        <p>Payment: {$payment['status']}
        <p>Shipped: $shipped
        <p><a href="{$payment['checkout_url']}">Open the payment</a>
        <p><a href="/">Back to the shop</a>
        HTML);
}

function paymentEvent(): int
{
    $secret = getenv('SATIM_WEBHOOK_SECRET') ?: throw new RuntimeException('set SATIM_WEBHOOK_SECRET');
    $event = Satim\Webhook::verify($secret, file_get_contents('php://input'), $_SERVER);
    if ($event === null) {
        return 400;
    }
    // An event can come twice. Its id and its effect commit together, so it counts once.
    $db = database();
    $db->beginTransaction();
    $noted = $db->prepare('INSERT INTO handled_events VALUES (?) ON CONFLICT DO NOTHING');
    $noted->execute([$event['id']]);
    if ($noted->rowCount() === 1 && $event['type'] === 'payment.paid') {
        $db->prepare('INSERT INTO shipments VALUES (?)')->execute([$event['data']['reference']]);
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
$route = $_SERVER['REQUEST_METHOD'] . ' ' . parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
match ($route) {
    'GET /' => page('<h1>A book, 1500.00 DZD</h1><form method="post" action="/buy"><button>Buy</button></form>'),
    'POST /buy' => buy(),
    'POST /payment-events' => http_response_code(paymentEvent()),
    'GET /shipments' => shipments(),
    default => preg_match('~^GET /orders/(order-[0-9a-f]{24})$~', $route, $found)
        ? order($found[1])
        : http_response_code(404),
};
