<?php
// The PHP client of satim. It needs PHP 8.1 and its curl extension, and no framework.

declare( strict_types=1 );

require_once __DIR__ . '/class-failure.php';
require_once __DIR__ . '/class-no-answer.php';
require_once __DIR__ . '/class-refusal.php';
require_once __DIR__ . '/class-amount.php';
require_once __DIR__ . '/class-items.php';
require_once __DIR__ . '/class-client.php';
require_once __DIR__ . '/class-webhook.php';
